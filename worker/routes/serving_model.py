"""The model that a route serves, and its replacement when the file changes."""

from pathlib import Path

from tingfeng.errors import TingfengError
from tingfeng.models.model import Model, load
from tingfeng.worker.config.routes import RouteConfig


def load_for(config: RouteConfig) -> Model:
    """Load and warm a route's model. Raises `TingfengError` if it is unreadable or unsuited."""
    model = load(config.model)
    for rule in config.alerts:
        for label in rule.labels:
            if label not in model.labels:
                raise TingfengError(
                    f"Alert {rule.name!r} of route {config.name!r} waits for the label {label!r}, "
                    f"which {config.model} does not have. Its labels are: {', '.join(model.labels)}."
                )
    model.warm()
    if config.explain:
        model.classify(["很好", "ok"], explain=True)  # Evidence has kernels of its own.
    return model


def file_version(model: str) -> tuple[int, ...] | None:
    """Changes whenever the file does. Links are followed, which is how Kubernetes swaps a mounted file."""
    try:
        status = Path(model).expanduser().stat()
    except OSError:  # A starter model, or a file that is between removal and replacement.
        return None
    return status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
