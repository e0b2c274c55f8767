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

  Scenario Outline: Stuck records do not use up the limit for ever
    Given the job is in <mode> mode
    And 5 changes are queued
    And OnBase refuses calls for "7000001A, 7000002A"
    When the program is started with "keywords --keep-going --limit 2"
    Then OnBase is not called
    When the program is started with "keywords --keep-going --limit 2"
    Then only records 3, 4 are marked

    Examples:
      | mode         |
      | synchronous  |
      | asynchronous |

  Scenario: Stuck records that now succeed count towards the limit
    Given 5 changes are queued
    And OnBase refuses calls for "7000001A, 7000002A, 7000003A, 7000004A, 7000005A"
    And the keyword job has run and kept going
    When the trouble is over
    And the program is started with "keywords --keep-going --limit 1"
    Then only record 1 is marked

  Scenario: One listing brings an older record, and lacks the newer one
    Given these changes are queued:
      | id | claim    | and claim |
      | 2  | 7000001A | 7000002A  |
    And OnBase refuses calls for "7000002A"
    And the keyword job has run
    And Imaging has deleted record 2
    And these changes are queued:
      | id | claim    |
      | 1  | 7000001A |
      | 3  | 7000003A |
    When the program is started with "keywords --dry-run"
    Then the log says "a run would send 1 call and mark 2 records"
    When the keyword job runs
    Then OnBase is called for "7000001A, 7000003A"

  Scenario: A newer record was dismissed, and is corrected in the listing that corrects the older
    Given the custom queries are "CLAIMS|Claims Query"
    And these changes are queued:
      | id | doc type group | claim    | to  |
      | 1  | LEGAL          | 7000009A | Old |
      | 2  | LEGAL          | 7000001A | New |
    And the keyword job has run and kept going
    When an operator dismisses record 2, because "Hopeless"
    And these changes have been queued since:
      | id | claim    | to  |
      | 1  | 7000001A | Old |
      | 2  | 7000001A | New |
    And the program is started with "keywords --dry-run"
    Then the log says "a run would send 2 calls"
    When the keyword job runs
    Then OnBase is sent the values "OLD, NEW"
