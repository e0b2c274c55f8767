@OPS-013
Feature: Further cases of OPS-013
  The rule is stated in features/operation/ops-013-newest-value-wins.feature.

  Background:
    Given document counting is on
    And the custom queries are "CLAIMS|Claims Query~POLICY|Policy Query"

  Scenario: The claim has been renumbered meanwhile
    Given these changes are queued:
      | id | doc type group | claim    | keyword      | from     | to       |
      | 1  | LEGAL          | 7000009A | ADJUSTER     | Lee      | Old      |
      | 2  | CLAIMS         | 7000001A | CLAIM NUMBER | 7000001A | 7000002A |
    And the keyword job has run and kept going
    When these changes have been queued since:
      | id | claim    | keyword  | to  |
      | 1  | 7000001A | ADJUSTER | Old |
    And the keyword job runs
    Then record 1 fails
    And the error says "could find other documents than it was meant for"

  Scenario: An older id first appears after a newer one has finished
    Imaging may have restarted its ids, and then a silent skip would lose updates.

    Given these changes are queued:
      | id | claim    | to  |
      | 2  | 7000001A | New |
    And the keyword job has run
    When these changes have been queued since:
      | id | claim    | to  |
      | 1  | 7000001A | Old |
    And the keyword job runs
    Then record 1 fails
    And the error says "Imaging may have restarted its ids"

  Scenario: A restored journal may have lost the newer call
    Given these changes are queued:
      | id | claim    | to  |
      | 1  | 7000009A | Old |
    And OnBase refuses calls for "7000009A"
    And the keyword job has run
    And the journal is backed up
    And these changes are queued:
      | id | claim    | to  |
      | 2  | 7000001A | New |
    And the keyword job has run and kept going
    And that backup is restored and adopted
    When these changes have been queued since:
      | id | claim    | to  |
      | 1  | 7000001A | Old |
    And the keyword job runs
    Then the error says "record 1: it is older than the journal's restore"
    And OnBase is sent the value "NEW"
