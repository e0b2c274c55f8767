@INF-009 @inferred
Feature: A value that XML cannot carry fails its record, and is never altered
  Requests to OnBase are XML, which cannot hold most control characters. The job does not strip or
  replace them, since that would store another value than Imaging holds. In the examples, [U+0007]
  stands for the character with that code.

  Scenario Outline: A value or a keyword's name holds such a character
    Given claim "7000001A" has 3 documents
    And its "<keyword>" changed from "Lee" to "<value>"
    When the keyword job runs
    Then it ends with exit code 5
    And the error says "record 1: its <cause>, which XML cannot carry"
    And OnBase is not called
    And the history of record 1 says "[INF-009]"

    Examples:
      | keyword          | value        | cause                  |
      | ADJUSTER         | Oka[U+0007]r | new value holds U+0007 |
      | ADJUSTER         | [U+001F]     | new value holds U+001F |
      | ADJUSTER         | Oka[U+D83D]  | new value holds U+D83D |
      | ADJUSTER[U+000B] | Okafor       | keyword holds U+000B   |
