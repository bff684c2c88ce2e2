"""The stages that only a checkout of this project has. They are not installed."""
