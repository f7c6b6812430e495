"""Scripts that run in processes of their own, since the builder never imports a runtime."""
