@OPS-025
Feature: Further cases of OPS-025
  The rule is stated in features/operation/ops-025-changed-keys.feature.

  Background:
    Given the site reads OnBase back
    And document counting is on
    And in OnBase, "7000001A" has documents whose "CLAIM SECURED FLAG" is "N, N"

  Scenario: A lost renumbering is made by hand, and then the call that needed it is repaired
    Given these changes are queued:
      | id | claim    | keyword            | from     | to       |
      | 1  | 7000001A | CLAIM NUMBER       | 7000001A | 7000009A |
      | 2  | 7000009A | CLAIM SECURED FLAG |          | R        |
    And OnBase loses the next call for "7000001A"
    And the keyword job has run
    When OnBase is read back and repaired
    Then it ends with exit code 4
    And the finding of record 2 is "Postponed"
    And the status says "record 2"
    When someone sets "CLAIM NUMBER" to "7000009A" on the documents of "7000001A"
    And OnBase is read back and repaired
    Then the findings of record 1 are "Unknown, Confirmed"
    And the documents of "7000009A" show "Y, Y" for "CLAIM SECURED FLAG"

  Scenario: A number is used again before its renumbering has been confirmed
    Given in OnBase, "7000005A" has documents whose "CLAIM SECURED FLAG" is "Y, Y"
    And these changes are queued:
      | id | claim    | keyword      | from     | to       |
      | 1  | 7000001A | CLAIM NUMBER | 7000001A | 7000009A |
      | 2  | 7000005A | CLAIM NUMBER | 7000005A | 7000001A |
    And the keyword job has run
    When OnBase is read back
    Then it ends with exit code 4
    And the finding of record 1 is "Unknown"
