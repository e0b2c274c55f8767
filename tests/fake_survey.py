"""What `check` learns of the fake Imaging, which has neither fields nor routes."""


class FakeSurvey:
    def __init__(self, imaging):
        self._imaging = imaging

    def records(self, *, count_documents):
        return self._imaging.unprocessed(count_documents=count_documents), []

    def claims(self, day):
        return self._imaging.due_claims(day), []

    def keyword_requests(self, record_id):
        return {}

    def retention_requests(self, ids, audit_user):
        return {}
