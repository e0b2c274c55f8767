@OPS-025 @departure
Feature: Around a key change, read-back accepts only plain proof
  A key change is a renumbering, or a claim's move to another policy. A call is read under its own
  key, and under any key that its documents have since been given. If they all show its value, it
  is confirmed. Any difference needs a person, since one key may now find several claims' documents.

  A key change is never repaired. While it is open, later calls by either key are not read.

  Background:
    Given the site reads OnBase back
    And document counting is on
    And in OnBase, "7000001A" has documents whose "CLAIM SECURED FLAG" is "N, N"

  Scenario Outline: A claim is secured, and then renumbered
    Given these changes are queued:
      | id | claim    | keyword            | from     | to       |
      | 1  | 7000001A | CLAIM SECURED FLAG |          | R        |
      | 2  | 7000001A | CLAIM NUMBER       | 7000001A | 7000009A |
    And OnBase loses the next <lost> calls for "7000001A"
    And the keyword job has run
    When OnBase is read back and repaired
    Then the findings of record 1 are "<securing>"
    And the findings of record 2 are "Confirmed"
    And it ends with exit code <code>
    And OnBase is called 2 times

    Examples:
      | lost | securing  | code |
      | 0    | Confirmed | 0    |
      | 1    | Unknown   | 4    |

  Scenario: A lost renumbering is made by hand, and then the call that needed it is repaired
    Given these changes are queued:
      | id | claim    | keyword            | from     | to       |
      | 1  | 7000001A | CLAIM NUMBER       | 7000001A | 7000009A |
      | 2  | 7000009A | CLAIM SECURED FLAG |          | R        |
    And OnBase loses the next call for "7000001A"
    And the keyword job has run
    When OnBase is read back and repaired
    Then it ends with exit code 4
    And the findings of record 2 are "Postponed"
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
    And the findings of record 1 are "Unknown"
