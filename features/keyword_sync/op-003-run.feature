@OP-003
Feature: A keyword run decides, sends and marks each record in turn
  It takes the records in the order of BR-OBKS-003, and decides each by OP-004. Each update of a
  record that is to be sent is one call (OP-005), unless counting is on and it has no documents.
  Then the record is marked, sent or not (BR-OBKS-010). A failure ends the run, but see OPS-003.

  Background:
    Given document counting is on
    And the job is in synchronous mode

  Scenario: One record is sent, and one is skipped
    Given these changes are queued:
      | id | claim    | documents |
      | 1  | 7000001A | 2         |
      | 2  | 7000002A | 0         |
    When the keyword job runs
    Then OnBase is called for "7000001A"
    And only records 1, 2 are marked

  Scenario: Of one record's updates, one has no documents
    Given person "40017" is on these claims:
      | claim    | documents |
      | 7000001A | 2         |
      | 7000002A | 0         |
      | 7000003A | 5         |
    And its "CLAIMANT LAST NAME" changed from "Smith" to "Jones"
    When the keyword job runs
    Then OnBase is called for "7000001A, 7000003A"
    And the log says "No document to update"
    And the record is marked processed

  Scenario: A failure leaves the later records alone
    Given 3 changes are queued
    And OnBase refuses calls for "7000002A"
    When the keyword job runs
    Then it ends with exit code 5
    And only record 1 is marked
    And record 3 still waits
