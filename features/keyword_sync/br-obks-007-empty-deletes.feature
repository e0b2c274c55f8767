@BR-OBKS-007
Feature: An empty new value deletes the keyword
  If the new value is missing, empty or blank, OnBase is asked to delete the keyword, and not to
  store a blank. Any other value is sent in capitals.

  Scenario Outline: The adjuster is taken off a claim
    Given claim "7000001A" has 3 documents
    And its "ADJUSTER" changed from "Lee" to <new value>
    When the keyword job runs
    Then OnBase is asked to delete "ADJUSTER" from the documents of claim "7000001A"
    And the history of record 1 says "BR-OBKS-007"
    And the history of record 1 says "Asking OnBase to delete ADJUSTER from the documents of claim number 7000001A"
    And the record is marked processed

    Examples:
      | new value |
      | ""        |
      | "   "     |
      | nothing   |

  Scenario: A new adjuster takes over
    Given claim "7000001A" has 3 documents
    And its "ADJUSTER" changed from "Lee" to "Okafor"
    When the keyword job runs
    Then OnBase is asked to set "ADJUSTER" to "OKAFOR" on the documents of claim "7000001A"
    And the history of record 1 does not say "BR-OBKS-007"
