@INF-004 @inferred
Feature: Groups match trimmed and in any letter case, and matter only when something is sent

  Scenario: A group in small letters, padded
    Given the custom queries are "CLAIMS|Claims Query"
    And these changes are queued:
      | doc type group | claim    |
      | " claims "     | 7000001A |
    When the keyword job runs
    Then OnBase uses the custom query "Claims Query"

  Scenario: An unmapped group with nothing to send
    Given these changes are queued:
      | doc type group | claim    | documents |
      | LEGAL          | 7000001A | 0         |
    When the keyword job runs
    Then the record is marked processed
