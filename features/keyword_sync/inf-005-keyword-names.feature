@INF-005 @inferred
Feature: Keyword names and flag codes are compared trimmed and in any letter case
  The name goes to OnBase as it was received.

  Scenario: A flag in small letters, padded
    Given claim "7000001A" has 3 documents
    And its " Claim Secured Flag" changed from "O" to " r "
    When the keyword job runs
    Then OnBase is asked to set " Claim Secured Flag" to "Y" on the documents of claim "7000001A"
