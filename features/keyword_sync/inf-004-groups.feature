@INF-004 @inferred
Feature: Doc type groups match in any letter case, and matter only when something is sent
  Spaces around a group's name are ignored. A group that has no custom query (BR-OBKS-008) fails
  only a record that has something to send.

  Scenario: A group is written in small letters, with spaces around it
    Given the custom queries are "CLAIMS|Claims Query"
    And these changes are queued:
      | doc type group | claim    |
      | " claims "     | 7000001A |
    When the keyword job runs
    Then OnBase uses the custom query "Claims Query"

  Scenario: A group has no custom query, but there is nothing to send
    Given these changes are queued:
      | doc type group | claim    | documents |
      | LEGAL          | 7000001A | 0         |
    When the keyword job runs
    Then the record is marked processed
