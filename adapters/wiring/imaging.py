"""This module wires the Imaging API, which both jobs use."""

from dependency_injector.providers import Resource, Singleton

from adapters.http.connection import Connection, connect
from adapters.imaging.api import ApiSurvey, ImagingApi
from adapters.imaging.client import ImagingClient
from adapters.imaging.dialect import Dialect
from adapters.imaging.listing import ListingReader
from adapters.settings.remotes import remote_of
from adapters.settings.sections import ImagingSection
from adapters.wiring import ContainerPart
from adapters.wiring.process import ProcessPart


class ImagingPart(ContainerPart):
    """This provides Imaging's queues over one connection."""

    def __init__(self, process: ProcessPart) -> None:
        super().__init__()
        self.settings = Singleton(lambda: process.settings().section(ImagingSection))
        self.connection: Resource[Connection] = Resource(
            lambda: connect(remote_of(self.settings()))
        )
        self.flags = Singleton(lambda: process.settings().flags())
        self.dialect = Singleton(self._dialect)
        self.client = Singleton(lambda: ImagingClient(self.connection()))
        self.listings = Singleton(lambda: ListingReader(self.client(), process.shutdown()))
        self.api = Singleton(lambda: ImagingApi(self.client(), self.listings(), self.dialect()))
        self.survey = Singleton(lambda: ApiSurvey(self.client(), self.listings(), self.dialect()))

    def _dialect(self) -> Dialect:
        settings = self.settings()
        return Dialect(
            settings.routes, settings.fields, omits_nulls=settings.omits_nulls, flags=self.flags
        )
