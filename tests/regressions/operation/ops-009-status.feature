@OPS-009
Feature: Further cases of OPS-009
  The rule is stated in features/operation/ops-009-status.feature.

  Scenario: All is well
    Given 1 change is queued
    When the keyword job runs
    Then the status is ok

  Scenario Outline: A clean stop is no problem, unless the job does not run again
    Given the keyword job has run
    And these changes are queued:
      | id | claim    |
      | 1  | 7000001A |
      | 2  | 7000002A |
      | 3  | 7000003A |
    And a stop is requested during the call for "7000001A"
    And the keyword job has run
    And <seconds> seconds pass
    Then the status is <level>

    Examples:
      | seconds | level    |
      | 1000    | ok       |
      | 4000    | critical |

  Scenario: A problem ends on an operator's word, and not because time has passed
    Given these changes are queued:
      | id | claim    | keyword  | to     |
      | 1  | 7000001A | ADJUSTER | Okafor |
      | 2  | 7000002A | ADJUSTER | Okafor |
    When the program is started with "keywords --limit 1"
    And Imaging deletes record 2
    And the keyword job runs
    And the keyword job runs
    Then the status says "Imaging withdrew the change before it was sent."
    When an operator dismisses record 2, because "Imaging's owners took it back"
    Then the log has the line "  Given up: ADJUSTER = "Okafor" for claim number 7000002A"
    And the status is ok
