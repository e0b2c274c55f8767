"""The domain raises these errors when it refuses a change."""


class RuleError(Exception):
    """A record or a batch cannot be sent as it stands."""

    def __init__(self, cause: str, rule: str) -> None:
        super().__init__(cause)
        self.rule = rule


class ImpossibleHistoryError(Exception):
    """An event cannot follow the events before it."""
