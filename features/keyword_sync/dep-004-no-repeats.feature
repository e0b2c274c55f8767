@DEP-004 @departure
Feature: A rerun sends only what OnBase has not accepted
  The legacy job repeated all of an unfinished record's calls.

  Scenario: The second of two updates failed
    Given person "40017" is on these claims:
      | claim    | documents |
      | 7000001A | 1         |
      | 7000002A | 1         |
    And its "CLAIMANT LAST NAME" changed from "Smith" to "Jones"
    And OnBase refuses calls for "7000002A"
    And the keyword job has run
    When the trouble is over
    And the keyword job runs
    Then OnBase is called for "7000001A, 7000002A"
    And the record is marked processed
    And the history of record 1 says "No call for claim number 7000001A: OnBase accepted the same call in an earlier run. [DEP-004]"
    And the history of record 1 does not say "duplicate"

  Scenario: Only the mark failed
    Given 1 change is queued
    And Imaging refuses to mark record 1
    And the keyword job has run
    When the trouble is over
    And the keyword job runs
    Then OnBase is called 1 time
    And the history of record 1 is "Listed, Decided, Attempted, Sent, Failed, Processed"

  Scenario: An update that a record lists twice is not a repeat
    Given person "40017" is on these claims:
      | claim    | documents |
      | 7000001A | 1         |
      | 7000001A | 1         |
    And its "CLAIMANT LAST NAME" changed from "Smith" to "Jones"
    When the keyword job runs
    Then OnBase is called for "7000001A, 7000001A"
