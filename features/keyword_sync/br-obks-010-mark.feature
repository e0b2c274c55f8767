@BR-OBKS-010
Feature: Every record is marked processed once its updates are done
  A record is marked in Imaging once OnBase has accepted all of its calls. A record for which
  nothing had to be sent is marked too.

  Marks are made beside the calls, in the same order, and at most 16 records behind them. After a
  failed mark no later one is made, so that they stay in order. The next run makes them.

  Scenario: A record that was sent and one that was skipped are both marked
    Given document counting is on
    And these changes are queued:
      | id | claim    | documents |
      | 1  | 7000001A | 2         |
      | 2  | 7000002A | 0         |
    When the keyword job runs
    Then only records 1, 2 are marked
    And the history of record 1 is "Listed, Decided, Attempted, Sent, Processed"
    And the log has the line "Summary: 1 call sent, 1 skipped (no documents: 1), 0 failed; 2 records marked (1 sent now or earlier, 1 skipped)"

  Scenario: A record is not marked if OnBase refuses one of its calls
    Given person "40017" is on these claims:
      | claim    | documents |
      | 7000001A | 1         |
      | 7000002A | 1         |
    And its "CLAIMANT LAST NAME" changed from "Smith" to "Jones"
    And OnBase refuses calls for "7000002A"
    When the keyword job runs
    Then nothing is marked

  Scenario: A failed mark ends the run, and no later record is marked before it
    Given 3 changes are queued
    And Imaging refuses to mark record 2, saying "Record locked"
    When the keyword job runs
    Then it ends with exit code 5
    And only record 1 is marked
    And the history of record 2 says "The mark failed (refused): Record locked. [BR-OBKS-010]"
