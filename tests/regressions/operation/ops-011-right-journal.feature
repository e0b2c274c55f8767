@OPS-011
Feature: Further cases of OPS-011
  The rule is stated in features/operation/ops-011-right-journal.feature.

  Scenario Outline: A batch is archived, its mark fails, and the journal is lost
    Given the journal is on <store>
    And the keyword job has run
    And a backup is taken
    And a batch was archived, and its mark failed
    And a change is waiting
    When the journal is <fate>
    Then both jobs stop, again and again, because "<cause>"
    And the check, the dry runs and the status all say "<cause>"
    And the operator is told to look for that batch

    Examples:
      | store      | fate                        | cause                           |
      | SQLite     | moved away                  | it is missing or empty          |
      | SQLite     | emptied                     | it is missing or empty          |
      | SQLite     | replaced by the backup      | restored, rewritten or replaced |
      | SQLite     | cut back to its first seal  | restored, rewritten or replaced |
      | SQLite     | replaced by a longer one    | restored, rewritten or replaced |
      | PostgreSQL | emptied                     | it is missing or empty          |
      | PostgreSQL | replaced by the backup      | restored, rewritten or replaced |
      | PostgreSQL | cut back to its first seal  | restored, rewritten or replaced |

  Scenario Outline: The run that archived the batch was killed, and left no seal
    Given the journal is on <store>
    And the keyword job has run
    And a backup is taken
    And a run was killed just after OnBase archived a batch
    When the journal is cut back to its first seal
    Then both jobs stop, again and again, because "restored, rewritten or replaced"

    Examples:
      | store      |
      | SQLite     |
      | PostgreSQL |

  Scenario: A standby host, which has no trace, notices a restored database
    Given the journal is on PostgreSQL
    And the keyword job has run
    And a backup is taken
    When the journal is replaced by the backup
    And the standby host takes over
    Then both jobs stop, again and again, because "not in the database where it was last used"

  Scenario: An adoption on the standby does not free the host that knows of a lost batch
    Given the journal is on PostgreSQL
    And the keyword job has run
    And a backup is taken
    And a batch was archived, and its mark failed
    When the journal is replaced by the backup
    And the standby host takes over
    And an operator adopts the journal, because "Restored, ticket 4411"
    And the first host takes over again
    Then both jobs stop, again and again, because "restored, rewritten or replaced"
    And the operator is told to look for that batch

  Scenario: The whole machine is rolled back, and its trace on another machine shows it
    Given a trace is also kept on another machine
    And the keyword job has run
    And the machine's disk is copied
    And a legal hold was placed
    When the machine is rolled back to that copy
    Then both jobs stop, again and again, because "Place again any legal holds"

  Scenario Outline: The journal goes away beneath a run
    Given OnBase numbers new documents from 5001
    And the journal is on <store>
    And the claims "05000001B, 05000002B, 05000003B" are due
    And the batch size is "1"
    And the journal is <fate> during the call for "05000001B"
    When the retention job runs
    Then it ends with exit code 5
    And the error says "while this run was using it"
    And OnBase archives "05000001B"
    And the log says "OnBase Document ID: 5001"
    And no seal is printed
    And both jobs stop, again and again, because "may be the wrong one"

    Examples:
      | store      | fate                 |
      | SQLite     | moved away           |
      | SQLite     | deleted              |
      | SQLite     | cleared of its events |
      | PostgreSQL | cleared of its events |

  Scenario Outline: A journal from the test system is pointed at production
    Given the journal is on <store>
    And a batch was archived, and its mark failed
    And a change is waiting
    When the settings name another Imaging
    Then both jobs stop, again and again, because "last used with Imaging at"
    And the check, the dry runs and the status all say "it needs a new journal"

    Examples:
      | store      |
      | SQLite     |
      | PostgreSQL |

  Scenario: Another OnBase stops retention alone
    Given a batch was archived, and its mark failed
    When the settings name another OnBase for retention
    And the retention job runs
    Then it ends with exit code 5
    And the error says "last used with OnBase at"
    When the keyword job runs
    Then it ends with exit code 0
    And a monitor is told that the jobs are not healthy

  Scenario: Putting the settings right ends the stop
    Given the keyword job has run
    When the settings name another Imaging
    And the keyword job runs
    And the settings name the first Imaging again
    Then both jobs run

  Scenario: A first run that could not reach a mistyped address binds the journal to nothing
    Given the listing fails in a way that nobody foresaw
    And the keyword job has run
    When the trouble is over
    And the settings name another Imaging
    Then both jobs run

  Scenario Outline: An adoption ends the stop, on the record
    Given the account in use is "night_operator"
    And the journal is on <store>
    And the keyword job has run
    And a backup is taken
    And the retention job has run
    When <event>
    And the keyword job runs
    And an operator adopts the journal, because "Checked, ticket 4411"
    Then both jobs run
    And the whole history says "night_operator adopted the journal: Checked, ticket 4411"
    And the whole history says "<cause>"

    Examples:
      | store      | event                                          | cause                   |
      | SQLite     | the journal is moved away                      | it is missing or empty  |
      | SQLite     | the journal is replaced by the backup          | it was restored         |
      | SQLite     | the trace is damaged                           | cannot be read          |
      | SQLite     | the settings name another Imaging              | last used with Imaging  |
      | SQLite     | the settings name another OnBase for retention | last used with OnBase   |
      | PostgreSQL | the journal is emptied                         | it is missing or empty  |
      | PostgreSQL | the journal is replaced by the backup          | not in the database     |
      | PostgreSQL | the settings name another Imaging              | last used with Imaging  |

  Scenario: An adoption does not cover the next restore
    Given the keyword job has run
    And an operator adopts the journal, because "Imaging has moved"
    And a backup is taken
    And the retention job has run
    When the journal is replaced by the backup
    Then both jobs stop, again and again, because "restored, rewritten or replaced"

  Scenario Outline: An operator's other actions work on a restored journal, and do not end the stop
    Given the journal is on <store>
    And a record has failed
    And a backup is taken
    And a batch was archived, and its mark failed
    When the journal is replaced by the backup
    And an operator gives that record up
    Then it ends with exit code 0
    And the log says "the jobs stay stopped"
    And both jobs stop, again and again, because "restored, rewritten or replaced"

    Examples:
      | store      |
      | SQLite     |
      | PostgreSQL |

  Scenario: A legal hold that starts a new journal does not end the stop
    Given a batch was archived, and its mark failed
    When the journal is deleted
    And an operator places a legal hold
    Then the log says "the jobs stay stopped"
    And both jobs stop, again and again, because "restored, rewritten or replaced"

  Scenario: A restore that loses only a legal hold is noticed
    Given the keyword job has run
    And a backup is taken
    And a legal hold was placed
    When the journal is replaced by the backup
    Then both jobs stop, again and again, because "Place again any legal holds"

  Scenario: A test system's records are not resent to production
    Given a change is waiting
    And the keyword job has run
    When the settings name another Imaging
    Then nothing can be resent

  Scenario: A journal of format 1 has no trace, and is taken as it is
    Given a journal of format 1
    When the keyword job runs
    Then it ends with exit code 0
    And the journal has format 3

  Scenario: A journal of format 1 knows the systems that it was used with
    Given a journal of format 1
    When the settings name another Imaging
    Then both jobs stop, again and again, because "last used with Imaging at"
    And the journal has format 1

  Scenario: Upgrading a restored backup of format 1 does not end the stop
    Given a journal of format 1
    And a backup is taken
    And the keyword job has run
    When the journal is replaced by the backup
    And the program is started with "reindex"
    Then the journal has format 3
    And both jobs stop, again and again, because "restored, rewritten or replaced"
