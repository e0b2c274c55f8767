@OPS-012
Feature: Further cases of OPS-012
  The rule is stated in features/operation/ops-012-backup.feature.

  Scenario: A journal that fails verification is not passed off as a backup
    Given these changes are queued:
      | id | claim    | to     |
      | 1  | 7000001A | Okafor |
      | 2  | 7000002A | Okafor |
      | 3  | 7000003A | Okafor |
    And the keyword job has run
    And someone changes "Okafor" to "Nguyen" throughout the journal
    When the operator asks for a backup
    Then it ends with exit code 4
    And no file is left behind

  Scenario: An earlier backup is never overwritten
    Given the keyword job has run
    And a backup is taken
    When the operator asks for a backup
    Then it ends with exit code 5
    And the error says "already exists"
