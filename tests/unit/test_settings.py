import pytest

from adapters.settings.remotes import remote_of
from adapters.settings.sections import ImagingSection, JournalSection
from adapters.settings.settings import Settings
from application.errors import SettingsError

KEYWORDS = """
[keywords]
url = "https://onbase.example/K/SoapService.svc/SOAP11"
asynchronous = false
count_documents = true
sleep_ms = 250
custom_queries = "CLAIMS|Claims Query~POLICY|Policy Query"
"""
LEGACY = """
OnBaseKeywordSync.onbaseasync = "False"
"OnBaseKeywordSync.GetDocumentCount" = " TRUE "
OnBaseKeywordSync.onbaseclientsleepmilliseconds = " +250 "
OnBaseKeywordSync.customquerymappings = "claims | Claims Query~POLICY|Policy Query~"
OnBaseKeywordUpdateServiceUrl = "https://onbase.example/K/SoapService.svc/SOAP11"
"""


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "s.toml").write_bytes(text.encode(encoding))
        return Settings(tmp_path / "s.toml")

    return load


def nothing(key):
    return None


@pytest.mark.parametrize(
    "text",
    [
        LEGACY,
        "\ufeff" + KEYWORDS.replace("\n", "\r\n"),
        'OnBaseKeywordSync.onbaseasync = "False"' + KEYWORDS,
        KEYWORDS.rpartition("custom_queries")[0]
        + 'custom_queries = {claims = "Claims Query", POLICY = "Policy Query"}',
    ],
)
def test_other_spellings_mean_the_same(load, text):
    assert load(text).keywords(nothing) == load(KEYWORDS).keywords(nothing)


def test_a_variable_beats_the_file_which_beats_the_environment_api(load, monkeypatch):
    monkeypatch.setenv("ONBASE_SYNC_KEYWORDS__SLEEP_MS", "7")
    monkeypatch.setenv("ONBASE_SYNC_KEYWORDS__USERNAME", "007")
    asked = []

    section = load(KEYWORDS.replace("asynchronous = false", "")).keywords(
        lambda key: asked.append(key) or "True"
    )

    assert (section.sleep_ms, section.username, section.asynchronous) == (7, "007", True)
    assert asked == ["OnBaseKeywordSync.onbaseasync"]


def test_paths_are_relative_to_the_file(load, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path.parent)
    settings = load(KEYWORDS + 'wsdl = "site/k.wsdl"')
    assert settings.keywords(nothing).wsdl_location == tmp_path / "site" / "k.wsdl"
    assert settings.section(JournalSection).url == tmp_path / "journal.db"


def test_the_wsdl_defaults_to_the_services_own(load):
    location = load(KEYWORDS).keywords(nothing).wsdl_location
    assert location == "https://onbase.example/K/SoapService.svc?singleWsdl"


def test_a_job_needs_only_its_own_sections(load):
    assert load(KEYWORDS + '[retention]\nurl = "nonsense"').keywords(nothing).sleep_ms == 250


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("asynchronous = false", "", "keywords.asynchronous .* is not set"),
        ("count_documents = true", "", "keywords.count_documents .* is not set"),
        ("sleep_ms = 250", "", "keywords.sleep_ms .* is not set"),
        ("custom_queries", "#", "keywords.custom_queries .* is not set"),
        ("= false", "= 0", "keywords.asynchronous .* must be true or false"),
        ("250", "true", "keywords.sleep_ms .* must be a whole number"),
        ("250", '"2.5"', "keywords.sleep_ms .* must be a whole number"),
        ("sleep_ms", "sleep_msec", "keywords.sleep_msec is not a setting. Did you mean sleep_ms"),
        ("|Policy Query", "", 'has "POLICY" where GROUP'),
        ("Policy Query", "Policy\xa0Query", "U.00A0, an invisible character"),
        ("POLICY|", "claims|", "maps CLAIMS to two different queries"),
        ("https://", "", "keywords.url .* must be an http"),
        ("https://", "https://me:hunter2@", "must not hold a username or password"),
        ("[keywords]", "[keyword]", "keyword is not a setting"),
        ("[keywords]", "[retention]\nsize = 1\n[keywords]", "retention.size is not a setting"),
        ("[keywords]", 'OnBaseKeywordSync.onbaseasync = "true"\n[keywords]', "disagree"),
        ("[keywords]", "OnBaseKeywordSync.async = 1\n[keywords]", "Sync.async is not a setting"),
        ("[keywords]", "[keywords]\nOnBaseKeywordSync.onbaseasync = 1", "at the top of the file"),
        ("[keywords]", '[keywords]\nwsdl = "C:\\temp\\new.wsdl"', "single quotes"),
        ("[keywords]", '[keywords]\nusername = "a\\u0007"', "keywords.username holds U.0007"),
        ("[keywords]", '[keywords]\nauth.password = "hunter2"', "use password_env"),
        ("[keywords]", '[keywords]\nauth.type = "basic"', "takes username, with password_env"),
        ("[keywords]", "[keywords", "not valid TOML.*line 2"),
    ],
)
def test_a_mistake_is_named(load, old, new, message):
    with pytest.raises(SettingsError, match=message) as error:
        load(KEYWORDS.replace(old, new)).keywords(nothing)
    assert "hunter2" not in str(error.value)


def test_another_encoding_is_named(load):
    with pytest.raises(SettingsError, match="Save it as UTF-8"):
        load(KEYWORDS, "utf-16")


@pytest.mark.parametrize("name", ["KEYWORD__SLEEP_MS", "KEYWORDS_SLEEP_MS", "KEYWORDS"])
def test_a_misspelt_variable_is_named(load, monkeypatch, name):
    monkeypatch.setenv(f"ONBASE_SYNC_{name}", "1")
    with pytest.raises(SettingsError, match=f"ONBASE_SYNC_{name} is not a setting"):
        load(KEYWORDS)


def test_without_a_file_a_relative_journal_is_refused(monkeypatch):
    monkeypatch.setenv("ONBASE_SYNC_IMAGING__URL", "https://imaging.example/")
    with pytest.raises(SettingsError, match=r"journal\.url must be an absolute path"):
        Settings(None).section(JournalSection)


@pytest.mark.parametrize(
    ("url", "extra", "is_allowed"),
    [
        ("http://imaging.example/", "", False),
        ("http://127.0.0.1.example/", "", False),
        ("http://imaging.example/", "allow_cleartext = true", True),
        ("https://imaging.example/", "", True),
        ("http://localhost/", "", True),
        ("http://[::1]/", "", True),
    ],
)
def test_a_secret_travels_in_clear_only_where_allowed(load, monkeypatch, url, extra, is_allowed):
    monkeypatch.setenv("TOKEN", "hunter2")
    text = (
        f'[imaging]\nurl = "{url}"\n[imaging.auth]\ntype = "bearer"\ntoken_env = "TOKEN"\n{extra}'
    )
    section = load(text).section(ImagingSection)
    if is_allowed:
        assert remote_of(section).sign_in.secret == "hunter2"
    else:
        with pytest.raises(SettingsError, match="in clear"):
            remote_of(section)


def test_a_secret_does_not_follow_the_wsdl_to_plain_http(load, monkeypatch):
    monkeypatch.setenv("TOKEN", "hunter2")
    extra = 'wsdl = "http://onbase.example/k.wsdl"\nauth = {type = "bearer", token_env = "TOKEN"}'
    with pytest.raises(SettingsError, match=r"keywords\.wsdl is plain http"):
        remote_of(load(KEYWORDS + extra).keywords(nothing))


@pytest.mark.parametrize(
    "url", ["host=db password=hunter2", "postgresql:/me:hunter2@db/j", "sqlite:///journal.db"]
)
def test_a_mistyped_database_url_does_not_become_a_file(load, url):
    with pytest.raises(SettingsError, match="a file's path or a postgresql:// URL") as error:
        load(f'journal.url = "{url}"').section(JournalSection)
    assert "hunter2" not in str(error.value)
