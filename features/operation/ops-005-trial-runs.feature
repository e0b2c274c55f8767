@OPS-005 @addition
Feature: A job can be tried without effect, or on a few records
  A dry run follows the same plan as a real run, prints the calls that it would make, and writes
  nothing anywhere. A dry run of the retention job also reports the same stops, with the same exit
  code.

  With --limit N, the keyword job takes only the first N records. Held records do not count, and nor
  do stuck ones that fail again. A dry run cannot foresee that OnBase will refuse a record, so it
  counts that one.

  Scenario: A dry run of the keyword job
    Given these changes are queued:
      | id | claim    | keyword  | to     |
      | 1  | 7000001A | ADJUSTER | Okafor |
      | 2  | 7000002A | ADJUSTER | Okafor |
    When the program is started with "keywords --dry-run"
    Then the log says "Would ask OnBase to set ADJUSTER to "OKAFOR" on the documents of claim number 7000002A"
    And nothing was changed in Imaging or OnBase
    And there is no journal

  Scenario: A dry run of the retention job
    Given the claims "05000001B, 05000002B, 05000003B" are due
    And the batch size is "2"
    When the program is started with "retention --dry-run"
    Then the log has the line "Batch 2 would archive 1 claim: 05000003B"
    And nothing was changed in Imaging or OnBase
    And there is no journal

  Scenario: A limit of 2 takes the two oldest records
    Given 5 changes are queued
    When the program is started with "keywords --limit 2"
    Then it ends with exit code 0
    And only records 1, 2 are marked
