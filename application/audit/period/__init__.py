"""A period of the journal, rolled forward: the one count behind exports, reports and charts."""
