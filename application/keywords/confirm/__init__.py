"""`confirm` reads accepted calls back from OnBase, and can repair those that OnBase lost."""
