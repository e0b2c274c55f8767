@INF-008 @inferred
Feature: Values are put into capitals letter by letter, as the legacy job did
  The legacy job ran on .NET, which never turns one letter into two. So ß stays as it is, and does
  not become SS.

  Scenario Outline: A name has a letter from outside the English alphabet
    Given document counting is off
    And claim "7000001A" has 3 documents
    And its "ADJUSTER" changed from "<prior>" to "<new>"
    When the keyword job runs
    Then OnBase is sent the values "<sent>"

    Examples:
      | prior     | new      | sent     |
      | Lee       | García   | GARCÍA   |
      | WEISSMANN | Weißmann | WEIßMANN |
      | Lee       | ᾳ        | ᾼ        |
