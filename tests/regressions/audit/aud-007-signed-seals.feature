@AUD-007
Feature: Further cases of AUD-007
  The rule is stated in features/audit/aud-007-signed-seals.feature.

  Background:
    Given the keyword job has run

  Scenario: A journal with no signed seal fails
    When the auditor verifies the journal with the site's public key
    Then it ends with exit code 4
    And the error says "No seal is signed"

  Scenario: An unsigned seal after the first signed one fails, whatever follows it
    Given the site signs its seals
    And the keyword job has run
    And someone runs the keyword job with no key
    And the keyword job has run
    When the auditor verifies the journal with the site's public key
    Then it ends with exit code 4
    And the error says "is not signed, though signing began with seal 2"
