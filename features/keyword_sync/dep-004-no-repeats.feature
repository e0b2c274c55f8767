@DEP-004 @departure
Feature: A rerun sends only what OnBase has not accepted
  The legacy job repeated all of an unfinished record's calls, which was needless load on OnBase.
  Here the next run decides the record afresh, and sends only the calls that OnBase has not
  accepted. If OnBase has accepted them all, the run only marks the record.

  Scenario: The second of a record's two calls failed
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
