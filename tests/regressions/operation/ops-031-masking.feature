@OPS-031
Feature: Further cases of OPS-031
  The rule is stated in features/operation/ops-031-masking.feature.

  Scenario: Naming a keyword also masks what was journaled before
    Given these changes are queued:
      | id | claim    | keyword            | to       |
      | 1  | 7000001A | CLAIMANT DIAGNOSIS | Fracture |
    And the keyword job has run
    When the site names "CLAIMANT DIAGNOSIS" as sensitive
    And the keyword job runs
    Then the history of record 1 does not say "Fracture"
    And the history of claim "7000001A" does not say "FRACTURE"

  Scenario: An error that quotes the value is masked too
    Given these changes are queued:
      | id | claim    | keyword      | to          |
      | 1  | 7000001A | CLAIMANT SSN | 123-45-6789 |
    And OnBase refuses every call, saying "123456789 is not a valid number"
    When the keyword job runs
    Then the error says "[masked] is not a valid number"
    And the status says "[masked] is not a valid number"
