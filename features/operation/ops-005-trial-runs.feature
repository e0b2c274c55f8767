@OPS-005 @departure
Feature: A job can be tried without effect, or on a few records

  Scenario: A dry run of the keyword job
    Given 2 changes are queued
    When the program is started with "keywords --dry-run"
    Then the log says "Would ask OnBase to set ADJUSTER to "OKAFOR" on the documents of claim number 7000002A"
    And nothing was changed in Imaging or OnBase
    And there is no journal

  Scenario: A dry run of the retention job
    Given 3 claims are due
    And the batch size is "2"
    When the program is started with "retention --dry-run"
    Then the log has the line "Batch 2 would archive 1 claim: 05000003B"
    And nothing was changed in Imaging or OnBase
    And there is no journal

  Scenario: A dry run knows what earlier runs did
    Given 1 change is queued
    And Imaging refuses to mark record 1
    And the keyword job has run
    When the program is started with "keywords --dry-run"
    Then the log says "a run would send 0 calls and mark 1 record"

  Scenario: The oldest two records only
    Given 5 changes are queued
    When the program is started with "keywords --limit 2"
    Then it ends with exit code 0
    And only records 1, 2 are marked
