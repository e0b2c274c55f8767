@AUD-007 @addition
Feature: A signed seal proves that the holder of the site's key made it
  Without a key, whoever can write the journal can seal it again. A signature covers its seal, and
  so all that came before it. Verification with the public key fails if no seal is signed, or if any
  seal from the first signed one on is unsigned or signed by another key. A signature does not show
  that the events were true, or that none were cut off the end.

  Background:
    Given the keyword job has run

  Scenario: Signing may begin at any time
    Given the site signs its seals
    And the keyword job has run
    When the auditor verifies the journal with the site's public key
    Then it ends with exit code 0
    And the log says "Every seal from number 2"

  Scenario: A seal signed by another key fails
    Given someone runs the keyword job with another key
    When the auditor verifies the journal with the site's public key
    Then it ends with exit code 4
    And the error says "is not signed by a given key"
