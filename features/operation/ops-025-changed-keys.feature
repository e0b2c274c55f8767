@OPS-025 @addition
Feature: Around a key change, read-back accepts only plain proof
  A key change is a renumbering, or a claim's move to another policy. Afterwards, a key may find
  other documents than a call was meant for. So any difference needs a person, and a key change is
  never repaired. When claim A is renumbered to B:

  - The renumbering is confirmed if A finds no document and B finds some. Otherwise make the change
    by hand, and check the newer records that the problem names.
  - It is never confirmed if a newer record has changed either key again. Check the documents by
    hand, and waive the call.
  - An earlier call by A or B is confirmed if every document shows its value, under its own key and
    under any key that those documents have since been given. If the documents that differ are the
    call's, set the value by hand. If they are another claim's, waive the call.
  - A later call by A or B is postponed until the renumbering is confirmed or waived.
  - If the renumbering was waived, dismissed, withdrawn or never sent, a later call by B that finds
    no document stays open. Once the documents have been given B by hand, it is repaired. A claim
    for which Imaging counted no documents under either number is no problem.

  Scenario Outline: A claim is secured, and then renumbered
    Given the site reads OnBase back
    And document counting is on
    And in OnBase, "7000001A" has documents whose "CLAIM SECURED FLAG" is "N, N"
    And these changes are queued:
      | id | claim    | keyword            | from     | to       |
      | 1  | 7000001A | CLAIM SECURED FLAG |          | R        |
      | 2  | 7000001A | CLAIM NUMBER       | 7000001A | 7000009A |
    And OnBase loses the next <lost> calls for "7000001A"
    And the keyword job has run
    When OnBase is read back and repaired
    Then the finding of record 1 is "<securing>"
    And the finding of record 2 is "Confirmed"
    And it ends with exit code <code>
    And OnBase is called 2 times

    Examples:
      | lost | securing  | code |
      | 0    | Confirmed | 0    |
      | 1    | Unknown   | 4    |
