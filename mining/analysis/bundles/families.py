def bundles() -> None:
    raise NotImplementedError
