"""The back ends that come with slimrt. Each is imported only when it is asked for."""
