"""Who is who in a course: the site's download, the roster, and the authors that they give."""
