@OPS-025 @departure
Feature: The read-back follows documents whose key has changed
  A lost renumbering takes with it each later call by the new key, and those are repaired after
  it. A call from before a renumbering is read under the new key. It is never sent there, since
  that key may have documents of its own.

  Background:
    Given the site reads OnBase back
    And document counting is on
    And in OnBase, "7000001A" has documents whose "CLAIM SECURED FLAG" is "N, N"

  Scenario: Renumberings and the call before them are confirmed under the last key
    Given these changes are queued:
      | id | claim    | keyword            | from     | to       |
      | 1  | 7000001A | CLAIM SECURED FLAG |          | R        |
      | 2  | 7000001A | CLAIM NUMBER       | 7000001A | 7000009A |
      | 3  | 7000009A | CLAIM NUMBER       | 7000009A | 7000005A |
    And the keyword job has run
    When OnBase is read back
    Then it ends with exit code 0
    And the findings of record 1 are "Confirmed"
    And the findings of record 2 are "Confirmed"
    And the findings of record 3 are "Confirmed"

  Scenario: A renumbering is not confirmed if neither key finds documents
    Given these changes are queued:
      | id | claim    | keyword      | from     | to       |
      | 1  | 7000001A | CLAIM NUMBER | 7000001A | 7000009A |
    And the keyword job has run
    And the account sees no documents of "7000009A"
    When OnBase is read back
    Then the findings of record 1 are "Unknown"

  Scenario: A lost renumbering is repaired, and then the call that needed it
    Given these changes are queued:
      | id | claim    | keyword            | from     | to       |
      | 1  | 7000001A | CLAIM NUMBER       | 7000001A | 7000009A |
      | 2  | 7000009A | CLAIM SECURED FLAG |          | R        |
    And OnBase loses the next call for "7000001A"
    And the keyword job has run
    When OnBase is read back
    Then the status says "Mend record 1 and repair this one"
    When OnBase is read back and repaired
    Then the documents of "7000009A" show "Y, Y" for "CLAIM SECURED FLAG"
    And the findings of record 1 are "Lost, Confirmed"
    And the findings of record 2 are "Lost, Lost, Confirmed"
    When OnBase is read back
    Then a monitor is told that the jobs are healthy

  Scenario: The new key's own documents do not confirm a call that missed the others
    Given in OnBase, "7000009A" has documents whose "CLAIM SECURED FLAG" is "N"
    And these changes are queued:
      | id | claim    | keyword            | from     | to       |
      | 1  | 7000001A | CLAIM NUMBER       | 7000001A | 7000009A |
      | 2  | 7000009A | CLAIM SECURED FLAG |          | R        |
    And OnBase loses the next call for "7000001A"
    And the keyword job has run
    When OnBase is read back and repaired
    Then the documents of "7000009A" show "Y, Y, Y" for "CLAIM SECURED FLAG"

  Scenario: Two renumberings are repaired in their order
    Given these changes are queued:
      | id | claim    | keyword            | from     | to       |
      | 1  | 7000001A | CLAIM NUMBER       | 7000001A | 7000009A |
      | 2  | 7000009A | CLAIM NUMBER       | 7000009A | 7000005A |
      | 3  | 7000005A | CLAIM SECURED FLAG |          | R        |
    And OnBase loses the next call for "7000001A"
    And the keyword job has run
    When OnBase is read back and repaired
    Then the documents of "7000005A" show "Y, Y" for "CLAIM SECURED FLAG"

  Scenario: A call waits for the finding of the renumbering that it needed
    Given these changes are queued:
      | id | claim    | keyword            | from     | to       |
      | 1  | 7000001A | CLAIM NUMBER       | 7000001A | 7000009A |
      | 2  | 7000009A | CLAIM SECURED FLAG |          | R        |
    And OnBase loses the next call for "7000001A"
    And the keyword job has run
    And OnBase fails to answer the query for "7000001A"
    When OnBase is read back
    Then record 2 has no finding
    When the trouble is over
    And OnBase is read back and repaired
    Then the documents of "7000009A" show "Y, Y" for "CLAIM SECURED FLAG"

  Scenario: Waiving the renumbering does not waive the call that needed it
    Given these changes are queued:
      | id | claim    | keyword            | from     | to       |
      | 1  | 7000001A | CLAIM NUMBER       | 7000001A | 7000009A |
      | 2  | 7000009A | CLAIM SECURED FLAG |          | R        |
    And OnBase loses the next call for "7000001A"
    And the keyword job has run
    And OnBase is read back
    When an operator waives record 1, because "The number stays"
    And OnBase is read back and repaired
    Then it ends with exit code 4
    And OnBase is called 2 times

  Scenario Outline: A call that was lost before a renumbering is set by hand
    Given these changes are queued:
      | id | claim    | keyword            | from     | to       |
      | 1  | 7000001A | CLAIM SECURED FLAG |          | R        |
      | 2  | 7000001A | CLAIM NUMBER       | 7000001A | 7000009A |
    And OnBase loses the next <lost> for "7000001A"
    And the keyword job has run
    When OnBase is read back and repaired
    Then it ends with exit code 4
    And the documents of "7000009A" show "N, N" for "CLAIM SECURED FLAG"
    And the status says "Record 2 has since changed a key"
    And the status says "Set it by hand on claim number 7000009A"
    When someone sets "CLAIM SECURED FLAG" to "Y" on the documents of "7000009A"
    And OnBase is read back
    Then a monitor is told that the jobs are healthy

    Examples:
      | lost    |
      | call    |
      | 2 calls |

  Scenario Outline: The new key had documents of its own
    Given in OnBase, "7000009A" has documents whose "CLAIM SECURED FLAG" is "<own>"
    And these changes are queued:
      | id | claim    | keyword            | from     | to       |
      | 1  | 7000001A | CLAIM SECURED FLAG |          | R        |
      | 2  | 7000001A | CLAIM NUMBER       | 7000001A | 7000009A |
    And OnBase loses the next <lost> calls for "7000001A"
    And the keyword job has run
    When OnBase is read back and repaired
    Then the findings of record 1 are "<finding>"
    And it ends with exit code <code>
    And OnBase is called 2 times

    Examples:
      | own  | lost | finding   | code |
      | Y, Y | 0    | Confirmed | 0    |
      | N, N | 0    | Unknown   | 4    |
      | Y, Y | 1    | Unknown   | 4    |
      | Y    | 1    | Lost      | 4    |
      | N, N | 1    | Lost      | 4    |

  Scenario: The journal knows that the new key's own documents were secured too
    Given these changes are queued:
      | id | claim    | keyword            | from     | to       |
      | 1  | 7000009A | CLAIM SECURED FLAG |          | R        |
      | 2  | 7000001A | CLAIM SECURED FLAG |          | R        |
      | 3  | 7000001A | CLAIM NUMBER       | 7000001A | 7000009A |
    And OnBase loses the next call for "7000001A"
    And the keyword job has run
    When OnBase is read back
    Then the findings of record 2 are "Lost"

  Scenario: A newer record by the new key explains the other value
    Given these changes are queued:
      | id | claim    | keyword            | from     | to       |
      | 1  | 7000001A | CLAIM SECURED FLAG |          | R        |
      | 2  | 7000001A | CLAIM NUMBER       | 7000001A | 7000009A |
      | 3  | 7000009A | CLAIM SECURED FLAG | R        |          |
    And the keyword job has run
    When OnBase is read back
    Then the findings of record 1 are "Unknown"
    And it ends with exit code 0

  Scenario Outline: Other documents have since been given the call's key
    Given these changes are queued:
      | id | claim    | keyword            | from     | to       |
      | 1  | 7000001A | CLAIM SECURED FLAG |          | R        |
      | 2  | 7000005A | CLAIM NUMBER       | 7000005A | 7000001A |
    And OnBase loses the next <lost> calls for "7000001A"
    And the keyword job has run
    When OnBase is read back and repaired
    Then the findings of record 1 are "<finding>"
    And OnBase is called 2 times

    Examples:
      | lost | finding |
      | 0    | Unknown |
      | 1    | Lost    |

  Scenario Outline: The old key has gone to another claim, whose documents prove nothing
    Given in OnBase, "7000005A" has documents whose "CLAIM SECURED FLAG" is "Y, Y"
    And these changes are queued:
      | id | claim    | keyword            | from     | to       |
      | 1  | 7000001A | CLAIM SECURED FLAG |          | R        |
      | 2  | 7000001A | CLAIM NUMBER       | 7000001A | 7000009A |
      | 3  | 7000005A | CLAIM NUMBER       | 7000005A | 7000001A |
    And OnBase loses the next <lost> calls for "7000001A"
    And the keyword job has run
    When OnBase is read back
    Then the findings of record 1 are "<securing>"
    And the findings of record 2 are "<renumbering>"
    And it ends with exit code <code>

    Examples:
      | lost | securing  | renumbering | code |
      | 0    | Confirmed | Confirmed   | 0    |
      | 1    | Lost      | Confirmed   | 4    |
      | 2    | Unknown   | Unknown     | 4    |

  Scenario: Without counts, nothing shows whose documents the old key now finds
    Given document counting is off
    And in OnBase, "7000005A" has documents whose "CLAIM SECURED FLAG" is "Y, Y"
    And these changes are queued:
      | id | claim    | keyword            | from     | to       |
      | 1  | 7000001A | CLAIM SECURED FLAG |          | R        |
      | 2  | 7000001A | CLAIM NUMBER       | 7000001A | 7000009A |
      | 3  | 7000005A | CLAIM NUMBER       | 7000005A | 7000001A |
    And OnBase loses the next 1 calls for "7000001A"
    And the keyword job has run
    When OnBase is read back
    Then the findings of record 1 are "Unknown"
    And it ends with exit code 4

  Scenario Outline: The old key is used again, and its documents move on
    Given in OnBase, "7000005A" has documents whose "CLAIM SECURED FLAG" is "N, N"
    And these changes are queued:
      | id | claim    | keyword      | from     | to       |
      | 1  | 7000001A | CLAIM NUMBER | 7000001A | 7000009A |
      | 2  | 7000005A | CLAIM NUMBER | 7000005A | 7000001A |
      | 3  | <from>   | CLAIM NUMBER | <from>   | <to>     |
    And OnBase loses the next call for "7000001A"
    And the keyword job has run
    When OnBase is read back and repaired
    Then the findings of record 1 are "Unknown"
    And it ends with exit code 4
    And OnBase is called 3 times

    Examples:
      | from     | to       |
      | 7000001A | 7000007A |
      | 7000001A | 7000005A |
      | 7000009A | 7000005A |

  Scenario Outline: A newer call by a key that has gone to another claim replaces no lost call
    Given in OnBase, "7000005A" has documents whose "CLAIM SECURED FLAG" is "N, N"
    And these changes are queued:
      | id | claim    | keyword            | from | to |
      | 1  | 7000001A | CLAIM SECURED FLAG |      | R  |
    And OnBase loses the next call for "7000001A"
    And the keyword job has run
    And <meanwhile>
    And these changes are queued:
      | id | claim    | keyword            | from     | to       |
      | 2  | 7000001A | CLAIM NUMBER       | 7000001A | 7000009A |
      | 3  | 7000005A | CLAIM NUMBER       | 7000005A | 7000001A |
      | 4  | 7000001A | CLAIM SECURED FLAG |          | R        |
    And the keyword job has run
    When OnBase is read back
    Then it ends with exit code 4
    And the status says "Set it by hand on claim number 7000009A"

    Examples:
      | meanwhile               |
      | OnBase is read back     |
      | the keyword job has run |

  Scenario: Nothing is lost when a renumbering is undone, though other documents come back too
    Given in OnBase, "7000009A" has documents whose "CLAIM SECURED FLAG" is "N, N"
    And these changes are queued:
      | id | claim    | keyword            | from     | to       |
      | 1  | 7000001A | CLAIM SECURED FLAG |          | R        |
      | 2  | 7000001A | CLAIM NUMBER       | 7000001A | 7000009A |
      | 3  | 7000009A | CLAIM NUMBER       | 7000009A | 7000001A |
    And the keyword job has run
    When OnBase is read back
    Then the findings of record 1 are "Unknown"
    And it ends with exit code 4

  Scenario: A renumbering that was undone is not lost, however often it is repeated
    Given these changes are queued:
      | id | claim    | keyword      | from     | to       |
      | 1  | 7000001A | CLAIM NUMBER | 7000001A | 7000009A |
      | 2  | 7000009A | CLAIM NUMBER | 7000009A | 7000001A |
      | 3  | 7000001A | CLAIM NUMBER | 7000001A | 7000009A |
      | 4  | 7000009A | CLAIM NUMBER | 7000009A | 7000001A |
    And the keyword job has run
    When OnBase is read back and repaired
    Then it ends with exit code 0
    And OnBase is called 4 times
