@BR-OBKS-008
Feature: The doc type group selects OnBase's custom query
  Each record names a doc type group. The setting keywords.custom_queries gives the custom query for
  each group, as pairs of the form GROUP|query with a ~ between them. A record whose group is not
  there fails, and ends the run.

  Background:
    Given the custom queries are "CLAIMS|Claims Query~POLICY|Policy Query"

  Scenario: A group that is in the setting uses its query
    Given these changes are queued:
      | doc type group | policy |
      | POLICY         | 800123 |
    When the keyword job runs
    Then OnBase uses the custom query "Policy Query"

  Scenario: A group that is not in the setting ends the run
    Given these changes are queued:
      | id | doc type group | claim    | keyword  | from | to     |
      | 1  | CLAIMS         | 7000001A | ADJUSTER | Lee  | Okafor |
      | 2  | LEGAL          | 7000002A | ADJUSTER | Lee  | Okafor |
      | 3  | CLAIMS         | 7000003A | ADJUSTER | Lee  | Okafor |
    When the keyword job runs
    Then it ends with exit code 5
    And the error says "record 2: doc type group "LEGAL" is not in keywords.custom_queries"
    And OnBase is called for "7000001A"
    And only record 1 is marked
    And the history of record 2 says "[BR-OBKS-008]"
    And record 3 still waits
    And the history of record 2 says "changed from "Lee" to "Okafor". Could not be decided"
