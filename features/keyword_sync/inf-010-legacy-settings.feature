@INF-010 @inferred
Feature: The legacy settings are read as .NET read them
  A setting may be given under its legacy name, as text. A yes or no must then be the word true or
  false, in any letter case. The journal stores what each setting meant, and not how it was written.

  Background:
    Given claim "7000001A" has 3 documents
    And its "ADJUSTER" changed from "Lee" to "Okafor"

  Scenario Outline: True and false may be in any letter case, with spaces around them
    Given the legacy setting "OnBaseKeywordSync.onbaseasync" is <text>
    When the keyword job runs
    Then OnBase is asked in <mode> mode

    Examples:
      | text     | mode         |
      | " TRUE " | asynchronous |
      | "False"  | synchronous  |

  Scenario: Any other word is an error
    Given the legacy setting "OnBaseKeywordSync.onbaseasync" is "yes"
    When the keyword job runs
    Then it ends with exit code 5
    And the error says "(OnBaseKeywordSync.onbaseasync) must be true or false"
