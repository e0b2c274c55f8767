@INF-012 @inferred
Feature: One ADD replaces a keyword's value, and one DELETE removes every value
  The job never sends the prior value. Confirm on a test OnBase that the site's workflow takes it so.

  Scenario: A value is replaced without deleting the old one first
    Given claim "7000001A" has 3 documents
    And its "ADJUSTER" changed from "Lee" to "Okafor"
    When the keyword job runs
    Then OnBase receives the actions "ADD"

  Scenario: A deletion names no value
    Given claim "7000001A" has 3 documents
    And its "ADJUSTER" changed from "Lee" to ""
    When the keyword job runs
    Then OnBase receives the actions "DELETE"
