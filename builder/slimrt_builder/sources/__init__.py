"""What a build starts from: models, feeds and configs, and the making, reading and merging of traces."""
