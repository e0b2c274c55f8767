@OPS-024
Feature: Further cases of OPS-024
  The rule is stated in features/operation/ops-024-lost-calls.feature.

  Scenario: A finding does not lapse with age, or when its documents go out of sight
    Given the site reads OnBase back
    And claim "7000001A" has 2 documents
    And its "ADJUSTER" changed from "Lee" to "Okafor"
    And the keyword job has run
    And the "ADJUSTER" of those documents is "OKAFOR" and "ROE"
    And OnBase is read back
    And the account sees no documents of "7000001A"
    When OnBase is read back 30 days later
    Then it ends with exit code 4
    And the finding of record 1 is "Changed"
