"""This package has the operator's commands, such as `status`, `check`, `dismiss` and `purge`."""
