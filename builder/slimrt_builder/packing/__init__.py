"""From a selection to a wheel, and reading one back."""
