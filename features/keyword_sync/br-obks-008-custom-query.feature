@BR-OBKS-008
Feature: The doc type group selects OnBase's custom query

  Background:
    Given the custom queries are "CLAIMS|Claims Query~POLICY|Policy Query"

  Scenario: A mapped group
    Given these changes are queued:
      | doc type group | policy |
      | POLICY         | 800123 |
    When the keyword job runs
    Then OnBase uses the custom query "Policy Query"

  Scenario: An unmapped group ends the run
    Given these changes are queued:
      | id | doc type group | claim    |
      | 1  | CLAIMS         | 7000001A |
      | 2  | LEGAL          | 7000002A |
      | 3  | CLAIMS         | 7000003A |
    When the keyword job runs
    Then it ends with exit code 5
    And the error says "record 2: doc type group "LEGAL" is not in keywords.custom_queries"
    And OnBase is called for "7000001A"
    And only record 1 is marked
    And the history of record 2 says "[BR-OBKS-008]"
    And record 3 still waits
    And the history of record 2 says "changed from "Lee" to "Okafor". Could not be decided"
