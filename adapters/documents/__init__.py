"""OnBase's Document API, through which calls are read back."""
