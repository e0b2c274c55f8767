@DEP-019 @departure
Feature: A listing is read to its last page before any work starts
  The specification says nothing of pages, and one page could pass for the whole queue. Both jobs
  act on the whole of Imaging's listing, or on none of it. The run fails, with nothing sent, if:

  - a link to the next page leaves Imaging's own scheme, host or port;
  - a link leads back to an earlier page, or 50 pages in a row hold nothing new;
  - the listing comes to more than 20,000 pages, 150,000 entries, 2,500,000 JSON values or 45 MB;
  - there are fewer entries than a total in the reply or its headers says, even after a listing of
    several pages has been read again;
  - the last page says that there is more, or is a partial reply that gives no total.

  For a backlog beyond those limits, have Imaging list only its oldest entries, and run the job
  until the backlog is gone.

  Scenario: The claims come on three pages
    Given Imaging lists 120 claims, 50 to a page
    When the retention job runs
    Then it ends with exit code 0
    And OnBase archives 120 claims in all

  Scenario: Imaging counts more claims than it hands over
    Given Imaging lists 120 claims, 50 to a page, and does not say where the next page is
    When the retention job runs
    Then it ends with exit code 5
    And the error says "the end of the list after 50 entries"
    And nothing is archived
