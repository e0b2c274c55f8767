@INF-008 @inferred
Feature: Capitals are made one letter to one, as .NET makes them

  Background:
    Given document counting is off
    And claim "7000001A" has 3 documents

  Scenario Outline: A name with a letter whose capital could be two letters
    Given its "ADJUSTER" changed from "<prior>" to "<new>"
    When the keyword job runs
    Then OnBase is sent the values "<sent>"

    Examples:
      | prior     | new      | sent     |
      | Lee       | García   | GARCÍA   |
      | WEISSMANN | Weißmann | WEIßMANN |
      | Lee       | ᾳ        | ᾼ        |
