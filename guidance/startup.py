def set_up() -> None:
    pass
