@INF-012 @inferred
Feature: One ADD replaces a keyword's value, and one DELETE removes every value
  The job never sends the prior value. Hyland's own client replaces a value with a DELETE and an ADD,
  so read a test OnBase back to see that the site's workflow takes it so.

  Scenario: A value is replaced without deleting the old one first
    Given claim "7000001A" has 3 documents
    And its "ADJUSTER" changed from "Lee" to "Okafor"
    When the keyword job runs
    Then OnBase receives the actions "ADD"

  Scenario: Reading back shows a workflow that keeps the old value
    Given document counting is on
    And the site reads OnBase back
    And claim "7000001A" has 1 documents
    And its "ADJUSTER" changed from "Lee" to "Okafor"
    And the keyword job has run
    And the "ADJUSTER" of those documents is "LEE + OKAFOR"
    When OnBase is read back
    Then the findings of record 1 are "Doubled"

  Scenario: A deletion names no value
    Given claim "7000001A" has 3 documents
    And its "ADJUSTER" changed from "Lee" to ""
    When the keyword job runs
    Then OnBase receives the actions "DELETE"
