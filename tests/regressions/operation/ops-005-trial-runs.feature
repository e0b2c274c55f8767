@OPS-005
Feature: Further cases of OPS-005
  The rule is stated in features/operation/ops-005-trial-runs.feature.

  Scenario: A dry run knows what earlier runs did
    Given 1 change is queued
    And Imaging refuses to mark record 1
    And the keyword job has run
    When the program is started with "keywords --dry-run"
    Then the log says "a run would send 0 calls and mark 1 record"

  Scenario Outline: Stuck records do not use up the limit for ever
    Given the job is in <mode> mode
    And these changes are queued:
      | id | claim    |
      | 1  | 7000001A |
      | 2  | 7000002A |
      | 3  | 7000003A |
      | 4  | 7000004A |
      | 5  | 7000005A |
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
    Given these changes are queued:
      | id | claim    |
      | 1  | 7000001A |
      | 2  | 7000002A |
      | 3  | 7000003A |
      | 4  | 7000004A |
      | 5  | 7000005A |
    And OnBase refuses calls for "7000001A, 7000002A, 7000003A, 7000004A, 7000005A"
    And the keyword job has run and kept going
    When the trouble is over
    And the program is started with "keywords --keep-going --limit 1"
    Then only record 1 is marked

  Scenario: A dry run agrees with the run when an older record appears and a newer one vanishes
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

  Scenario: A dry run agrees with the run when a dismissed record and an older one are both corrected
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
