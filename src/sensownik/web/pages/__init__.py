"""One module for each page. A form's answer is JSON, which says where to go next."""
