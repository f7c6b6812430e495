"""What a build starts from: models, feeds, recordings and operator configs."""
