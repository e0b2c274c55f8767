@DEP-012 @departure
Feature: A claim under a legal hold is never archived
  The legacy job knew of no holds. Here a run leaves held claims out, unmarked, and that is no
  failure. A hold that is placed during a run applies to every batch that has not been sent.

  A deletion cannot be undone, so a hold covers every number that may mean its claim:

  - Letter case, spaces, punctuation and leading zeros do not count, and a number may have lost its
    letters. A hold on 05000012B covers 05-000012-b and 5000012.
  - Digits alone stand for those digits with any letters. A hold on 5000012 covers 05000012A and
    WC5000012.
  - A hold follows renumberings and mergers in both directions, from the moment that the keyword job
    lists the change of CLAIM NUMBER. So both jobs need the same journal. If a claim was renumbered
    in any other way, hold each of its numbers.

  While any hold is in force, a run that has the keyword job's settings also reads the keyword
  queue. It sends nothing if it cannot, or if a renumbering that still waits there connects a due
  claim with a hold. It can go on once the keyword job has listed that change, or the claim is held
  under its other number too.

  A claim has one hold for each reason given, and is free once all are lifted. To lift one of
  several, name it with --matter, or give --all. Lifting a hold names the dates to run again. The
  jobs cannot notice a hold on a mistyped number.

  A hold comes too late if its claim is already archived, in doubt or on its way. It is still
  placed, and the command ends with exit code 5. Only OnBase's administrator can stop that deletion.
  It is a problem until the hold is lifted or acknowledged. It becomes one again if the claim is
  held for another matter, a batch in doubt proves to be archived, or a renumbering connects the
  claim with an archived one.

  Holds can be added from a list, which is taken whole or refused (OPS-017). The setting
  retention.legal_hold_file names a list that every run holds first, so that holds survive a
  rollback of the machine. The run reads it again before a batch if it has changed. If that file is
  missing or refused, the run stops. A claim that leaves the file stays held until its hold is
  lifted, and that hold cannot be lifted while the claim is in the file.

  Background:
    Given today is 2025-03-03
    And the batch size is "100"
    And the claims "05000001B, 05000002B, 05000003B" are due

  Scenario: The held claim is left out, and the others are archived
    Given a legal hold on "05000002B", because "Ortiz v. Alder"
    And the retention job has run
    When the retention job runs
    Then it ends with exit code 0
    And OnBase archives "05000001B, 05000003B"
    And only retention ids 1, 3 are marked
    And the log has the line "Leaving out claim 05000002B, which is under a legal hold."
    And the history of claim "05000002B" says "placed it under a legal hold"
    And the history of claim "05000002B" says "Due on 2025-03-03 as retention id 2, but left out"
    And a monitor is told that the jobs are healthy

  Scenario Outline: A hold matches however either side writes the number
    Given the claims "<listed>, 05000009B" are due
    And a legal hold on "<held>", because "Audit"
    When the retention job runs
    Then OnBase archives "05000009B"

    Examples:
      | held       | listed     |
      | 05000001b  | 05000001B  |
      | 005000001B | 5000001B   |
      | 05000001B  | 05-000001B |
      | 05000001B  | 05000001 B |
      | 5000012    | 05000012B  |

  Scenario: A hold follows a claim that is renumbered, and then merged with another
    Given a legal hold on "04000777B", because "Ortiz v. Alder"
    And claim "04000777B" was renumbered to "05000001B"
    And claim "05000002B" was renumbered to "05000001B"
    When the retention job runs
    Then OnBase archives "05000003B"

  Scenario: A hold that comes too late is a problem until someone has seen to it
    Given OnBase numbers new documents from 5001
    And the retention job has run
    When an operator places a legal hold on "5000002b", because "Too late"
    Then it ends with exit code 5
    And the error says "claim 05000002B was ALREADY ARCHIVED as document 5001"
    And a monitor is told that the jobs are not healthy
    When an operator acknowledges the late hold on "5000002b", because "Deletion stopped"
    Then a monitor is told that the jobs are healthy
    And the legal holds are on "5000002B"
    And the journal replays
