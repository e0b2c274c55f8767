@OP-003
Feature: A keyword run decides, sends and marks each record in turn
  A run takes these steps:

  - It takes the job's lock (DEP-006), and loads OnBase's description of its service. A missing
    setting, or a field that the service lacks, stops it here.
  - It has Imaging clear the changes of unknown persons (BR-OBKS-002), and lists the rest.
  - It decides each record (OP-004), oldest first (BR-OBKS-003).
  - For a record that is to be sent, it makes one call (OP-005) for each update, unless counting is
    on and that update has no documents.
  - It marks the record processed, whether or not it was sent (BR-OBKS-010).
  - It prints a summary and a seal (AUD-003).

  The first failed record ends the run with exit code 5, unless the run keeps going (OPS-003). Calls
  that are under way are finished, and records that OnBase has fully accepted are still marked.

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
    Given these changes are queued:
      | id | claim    |
      | 1  | 7000001A |
      | 2  | 7000002A |
      | 3  | 7000003A |
    And OnBase refuses calls for "7000002A"
    When the keyword job runs
    Then it ends with exit code 5
    And only record 1 is marked
    And record 3 still waits
